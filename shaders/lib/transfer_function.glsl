// The volumes' transfer functions, which turn a grid's stored value into a colour times a share, and that share. Each has two
// rows: its integral from 0, and its values. Linear filtering of 32-bit floats is optional, so it is done here.

layout(set = SET_PASS, binding = PASS_TRANSFER_FUNCTIONS) uniform sampler2D transfer_functions;

vec4 transfer_row_at(int row, float value) {
    float place = saturate(value) * TRANSFER_STEPS;
    int column = min(int(place), TRANSFER_STEPS - 1);
    vec4 before = texelFetch(transfer_functions, ivec2(column, row), 0);
    return before + (texelFetch(transfer_functions, ivec2(column + 1, row), 0) - before) * (place - column);
}

// Returns the function's mean over a step in which the value runs linearly between `ends`. This is pre-integration (Engel,
// Kraus and Ertl 2001): no step misses a narrow peak of the function.
vec4 mean_transfer(int row, vec2 ends) {
    bool is_narrow = abs(ends.y - ends.x) * TRANSFER_STEPS < 1.0;
    vec4 first = transfer_row_at(row + int(is_narrow), ends.x), last = transfer_row_at(row + int(is_narrow), ends.y);
    return max(is_narrow ? 0.5 * (first + last) : (last - first) / (ends.y - ends.x), 0.0);
}

// Returns two close fractions of such a step, between which it has gathered `wanted` of share, as a mean over the whole step.
vec2 where_share_is_reached(int row, vec2 ends, float wanted) {
    vec2 fractions = vec2(0.0, 1.0);
    [[dont_unroll]] for (int i = 0; i < TRANSFER_BISECTIONS; i++) {
        float middle = 0.5 * (fractions.x + fractions.y);
        bool is_reached = middle * mean_transfer(row, vec2(ends.x, mix(ends.x, ends.y, middle))).a >= wanted;
        fractions = is_reached ? vec2(fractions.x, middle) : vec2(middle, fractions.y);
    }
    return fractions;
}
