// The library's functions, and its structs as they lie in memory.
using System;
using System.Runtime.InteropServices;

#pragma warning disable CS0649 // the library fills the structs
namespace Tickbox
{
    /// <summary>A call in progress keeps the client alive, whichever thread disposes of it.</summary>
    sealed class ClientHandle : SafeHandle
    {
        ClientHandle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.tbx_client_free(handle);
            return true;
        }
    }

    static unsafe class Native
    {
        const string Library = "tickbox";
        const CallingConvention Cdecl = CallingConvention.Cdecl;

        // BEGIN GENERATED native, by client-sdk/tools/generate_bindings.py
        public struct tbx_data
        {
            public byte* @bytes;
            public UIntPtr @size;
        }

        public struct tbx_field
        {
            public byte* @key;
            public byte* @text;
            public double @number;
        }

        public struct tbx_item
        {
            public ItemKind @type;
            public double @number;
            public byte* @bytes;
            public UIntPtr @size;
        }

        public struct tbx_client_options
        {
            public byte* @address;
            public byte* @name;
            public byte* @match;
            public byte @create;
            public byte @spectate;
            public byte @list;
            public tbx_data @options;
            public double @timeout;
            public double @latency_ms;
            public double @jitter_ms;
            public double @loss_percent;
            public byte* @token;
            public byte* @server_key;
            public byte @plaintext;
            public byte* @resume;
        }

        public struct tbx_match_info
        {
            public byte* @code;
            public byte* @game;
            public byte* @level;
            public double @x;
            public double @y;
            public double @w;
            public double @h;
            public double @view_w;
            public double @view_h;
            public int @tick_rate;
            public int @snapshot_rate;
            public long @tick;
            public MatchState @state;
            public int @round;
            public int @players;
            public double @time;
            public double @time_left;
            public uint @you;
            public uint @leader;
            public byte @waits_for_ready;
            public double @score;
            public uint @winner;
            public int @winner_team;
            public byte @all_won;
            public tbx_data @shared;
            public byte @result_pending;
            public tbx_data @private_values;
            public byte* @art;
            public double @score_to_win;
            public double @time_limit;
            public Scoring @scoring;
            public byte @has_chat;
        }

        public struct tbx_entity_info
        {
            public uint @id;
            public uint @tiled_id;
            public uint @owner;
            public int @team;
            public byte* @kind;
            public byte* @name;
            public double @x;
            public double @y;
            public double @w;
            public double @h;
            public double @vx;
            public double @vy;
            public double @facing_x;
            public double @facing_y;
            public double @server_x;
            public double @server_y;
            public double @score;
            public int @health;
            public int @max_health;
            public int @color;
            public int @priority;
            public byte @round;
            public byte @visible;
            public byte @solid;
            public byte @one_way;
            public byte @is_pickup;
            public byte @is_harmful;
            public byte @is_player;
            public byte @is_bot;
            public byte @is_you;
            public byte @alive;
            public byte @grounded;
            public byte @invulnerable;
            public byte @ready;
            public byte @away;
            public byte @can_jump;
            public byte @can_dash;
            public tbx_data @shared;
            public double @angle;
            public tbx_data @state;
            public double @dash_cooldown;
            public uint @predicted_id;
            public byte @dashing;
            public byte @aims;
        }

        public struct tbx_wall_info
        {
            public double @x;
            public double @y;
            public double @w;
            public double @h;
            public byte @one_way;
            public byte @visible;
        }

        public struct tbx_points
        {
            public double* @xy;
            public UIntPtr @count;
        }

        public struct tbx_shape_info
        {
            public ShapeType @type;
            public double @x;
            public double @y;
            public double @w;
            public double @h;
            public byte @one_way;
            public byte @visible;
            public tbx_points @points;
            public tbx_points @triangles;
        }

        public struct tbx_team_info
        {
            public byte* @name;
            public double @score;
        }

        public struct tbx_player_info
        {
            public uint @id;
            public int @team;
            public byte* @name;
            public double @score;
            public byte @is_bot;
            public byte @is_you;
            public byte @ready;
            public byte @away;
            public byte @won;
        }

        public struct tbx_event_info
        {
            public EventType @type;
            public long @tick;
            public uint @entity;
            public uint @other;
            public double @value;
            public double @x;
            public double @y;
            public byte* @name;
            public tbx_data @data;
        }

        public struct tbx_listing
        {
            public byte* @code;
            public MatchState @state;
            public int @players;
            public int @max_players;
            public int @bots;
            public int @spectators;
            public byte* @level;
            public byte* @title;
        }

        public struct tbx_stats
        {
            public double @round_trip_ms;
            public double @input_latency_ms;
            public double @delay_ms;
            public long @snapshots;
            public long @snapshots_missed;
            public long @corrections;
            public long @inputs_confirmed;
            public long @inputs_late;
            public long @bytes_received;
            public long @bytes_sent;
            public long @resumes;
            public long @packets_rejected;
            public long @mispredictions;
        }

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte tbx_data_next(tbx_data* rest, tbx_item* item);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tbx_data tbx_data_build(void* buffer, UIntPtr capacity, tbx_item* items, UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ClientHandle tbx_client_connect_sized(tbx_client_options* options, UIntPtr size);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void tbx_client_impair(ClientHandle client, double latency_ms, double jitter_ms, double loss_percent);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void tbx_client_leave(ClientHandle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void tbx_client_suspend(ClientHandle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* tbx_client_resume_key(ClientHandle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void tbx_client_free(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status tbx_client_status(ClientHandle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* tbx_client_reason(ClientHandle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* tbx_client_reason_code(ClientHandle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* tbx_client_notice(ClientHandle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* tbx_client_notice_code(ClientHandle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void tbx_client_move(ClientHandle client, double x, double y);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void tbx_client_aim(ClientHandle client, double x, double y);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte tbx_client_button(ClientHandle client, byte[] name, byte down);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status tbx_client_update(ClientHandle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tbx_match_info* tbx_client_match(ClientHandle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tbx_entity_info* tbx_client_entity(ClientHandle client, UIntPtr index);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tbx_entity_info* tbx_client_find(ClientHandle client, uint id);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tbx_wall_info* tbx_client_wall(ClientHandle client, UIntPtr index);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tbx_shape_info* tbx_client_shape(ClientHandle client, UIntPtr index);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tbx_team_info* tbx_client_team(ClientHandle client, UIntPtr index);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* tbx_client_button_name(ClientHandle client, UIntPtr index);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tbx_listing* tbx_client_listing(ClientHandle client, UIntPtr index);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tbx_stats* tbx_client_stats(ClientHandle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* tbx_client_misprediction(ClientHandle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* tbx_client_controller_error(ClientHandle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern uint tbx_client_level_version(ClientHandle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tbx_player_info* tbx_client_player(ClientHandle client, UIntPtr index);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tbx_event_info* tbx_client_event(ClientHandle client, UIntPtr index);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte tbx_client_pause(ClientHandle client, byte paused);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte tbx_client_ready(ClientHandle client, byte ready);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte tbx_client_follow(ClientHandle client, uint player);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte tbx_client_send(ClientHandle client, byte[] name, tbx_data data);
        // END GENERATED
    }
}
