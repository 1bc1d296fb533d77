// Where every message from a client comes in.
#include "session/room.h"

void tbx_server_receive(tbx_server *server, tbx_connection *connection, tbx_span message) {
    tbx_take_message(server, connection, message);
}
