#include "motion/fields.h"

#define ROW(name, unit, initial, lowest, highest, sent, words) \
    {#name, TBX_UNIT_##unit, initial, lowest, highest, sent, words},
const tbx_field_def tbx_field_table[TBX_FIELD_COUNT] = {TBX_FIELDS(ROW)};

int64_t tbx_field_default(const tbx_field_def *def, int tick_rate) {
    bool unset = def->initial < def->lowest; // a sentinel, which has no unit
    return unset ? (int64_t)def->initial : tbx_unit_in(def->unit, def->initial, tick_rate);
}

tbx_fields tbx_default_fields(int tick_rate) {
    tbx_fields fields = {0};
    for (int field = 0; field < TBX_FIELD_COUNT; field++)
        fields.values[field] = tbx_field_default(&tbx_field_table[field], tick_rate);
    memset(&fields.pushes, UINT8_MAX, sizeof fields.pushes);
    return fields;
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
    case TBX_UNIT_NUMBER: return (ratio){TBX_ONE, 1};
    case TBX_UNIT_ANGLE: return (ratio){(double)TBX_FINE_ONE, 1};
    default: return (ratio){1, 1};
    }
}

// Plain products, since pow() differs between machines.
static double lost_in_a_second(int64_t lost_in_a_tick, int tick_rate) {
    double factor = 1 - (double)lost_in_a_tick / (double)TBX_FINE_ONE, kept = 1;
    for (int power = tick_rate; power; power /= 2) {
        if (power % 2) kept *= factor;
        factor *= factor;
    }
    return 1 - kept;
}

static int64_t lost_in_a_tick(double share, int tick_rate) {
    if (share <= 0 || share >= 1) return share <= 0 ? 0 : TBX_FINE_ONE;
    int64_t low = 0, high = TBX_FINE_ONE;
    while (high - low > 1) {
        int64_t middle = (low + high) / 2;
        *(lost_in_a_second(middle, tick_rate) < share ? &low : &high) = middle;
    }
    return high;
}

int64_t tbx_unit_in(tbx_unit unit, double value, int tick_rate) {
    if (unit == TBX_UNIT_DECAY) return lost_in_a_tick(value, tick_rate);
    ratio scale = ratio_of(unit, tick_rate);
    int64_t converted = tbx_round(value * scale.times / scale.over);
    // A time shorter than a tick still lasts one.
    return unit == TBX_UNIT_TIME && value > 0 ? tbx_max(converted, 1) : converted;
}

double tbx_unit_out(tbx_unit unit, int64_t value, int tick_rate) {
    if (unit == TBX_UNIT_DECAY) return (double)tbx_round(lost_in_a_second(value, tick_rate) * 1e8) / 1e8;
    ratio scale = ratio_of(unit, tick_rate);
    return (double)value * scale.over / scale.times;
}
