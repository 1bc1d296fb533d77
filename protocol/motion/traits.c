#include "motion/traits.h"

#define ROW(name, unit, initial, lowest, highest, sent, words) \
    {#name, TBX_UNIT_##unit, initial, lowest, highest, sent, words},
const tbx_trait tbx_trait_table[TBX_TRAIT_COUNT] = {TBX_TRAITS(ROW)};

int64_t tbx_trait_default(const tbx_trait *trait, int tick_rate) {
    bool unset = trait->initial < trait->lowest; // a mark, in no unit
    return unset ? (int64_t)trait->initial : tbx_unit_in(trait->unit, trait->initial, tick_rate);
}

tbx_traits tbx_default_traits(int tick_rate) {
    tbx_traits traits = {0};
    for (int field = 0; field < TBX_TRAIT_COUNT; field++)
        traits.values[field] = tbx_trait_default(&tbx_trait_table[field], tick_rate);
    return traits;
}

typedef struct {
    double times, over;
} ratio;

static ratio ratio_of(tbx_unit unit, double tick_rate) {
    switch (unit) {
    case TBX_UNIT_LENGTH: return (ratio){TBX_PX, 1};
    case TBX_UNIT_SPEED: return (ratio){TBX_PX, tick_rate};
    case TBX_UNIT_ACCELERATION: return (ratio){TBX_PX, tick_rate * tick_rate};
    case TBX_UNIT_TIME: return (ratio){tick_rate, 1};
    case TBX_UNIT_SHARE: return (ratio){TBX_ONE, 1};
    default: return (ratio){1, 1};
    }
}

int64_t tbx_unit_in(tbx_unit unit, double value, int tick_rate) {
    ratio scale = ratio_of(unit, tick_rate);
    int64_t converted = tbx_round(value * scale.times / scale.over);
    // A time shorter than a tick still lasts one.
    return unit == TBX_UNIT_TIME && value > 0 ? tbx_max(converted, 1) : converted;
}

double tbx_unit_out(tbx_unit unit, int64_t value, int tick_rate) {
    ratio scale = ratio_of(unit, tick_rate);
    return (double)value * scale.over / scale.times;
}
