// The simulation's version, which `join`, `setup` and a replay's head carry. Where it is absent, it is 1.
//
// Raise it whenever the same game and inputs can give another state, or clients need more to predict with.
// The pinned hashes in the determinism tests show when that has happened. A scene steps by any version up to
// this one, so that old replays verify and a client can predict for an older server.
//
//   2: Shapes, bodies and controllers. Fast movers follow their straight line at walls, and a mover leaves
//      a solid on its own side. A pause and a resume in one tick cancel out.
#ifndef TBX_MOTION_VERSION_H
#define TBX_MOTION_VERSION_H

enum { TBX_SIMULATION_VERSION = 2 };

#endif
