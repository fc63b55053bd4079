// QUIRK_LOOP_SHADOW_TAPS: `pcf`, which stops after one tap where the result is not `needed`.

#extension GL_EXT_control_flow_attributes : require

float pcf_if(bool needed, sampler2DShadow map, vec3 place, vec2 step) {
    float sum = 0.0;
    int tap = 0;
    [[dont_unroll]] do {
        sum += textureLod(map, place + vec3(step, 0.0), 0.0);
        step = vec2(-step.y, step.x);
    } while (needed && ++tap < 4);
    return sum * 0.25;
}
