// QUIRK_LIMITS_LOOPS. Lavapipe gives all the loops of a shader 65,535 turns between them, and then ends them
// wherever they are. So a march with much to do in each step takes fewer.

int affordable_steps(int wanted) {
    int turns_a_step = 10 + 2 * (VOLUME_COUNT + LIGHT_COUNT) + 80 * bitCount(SOFT_SHADOWS);
    if (SELF_SHADOW) turns_a_step += (LIGHT_COUNT + 2) * (VOLUME_COUNT + 1);
    return QUIRK_LIMITS_LOOPS ? min(wanted, 60000 / turns_a_step) : wanted;
}
