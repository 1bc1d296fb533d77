// The names of the values of each enum in tickbox.h, in order.

/** @type {Record<string, any[]>} */
export const ENUMS = {
  // BEGIN GENERATED enums, by client-sdk/tools/generate_bindings.py
  tbx_item_kind: ["nil", "bool", "number", "text", "bytes", "list", "map"],
  tbx_status: ["connecting", "connected", "resuming", "closed"],
  tbx_match_phase: ["lobby", "countdown", "playing", "paused", "game_over"],
  tbx_scoring: ["player", "team", "shared"],
  tbx_shape_kind: ["box", "circle", "polygon", "polyline"],
  tbx_event_kind: ["state", "pickup", "hit", "death", "join", "leave", "custom", "jump", "land"],
  // END GENERATED
};
