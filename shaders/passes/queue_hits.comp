#version 450
// Gives each group its part of the queue, with a prefix sum of the numbers of hits, and writes the group's dispatch.
// One invocation does it all, since there are few groups.

#include "tracing/common.glsl"
#include "tracing/hits.glsl"

void main() {
    if (gl_LocalInvocationIndex > 0) return;
    // Here `pushed.group` is the number of groups.
    uint start = GROUP_WORDS * pushed.group;
    for (uint group = 0; group < pushed.group; group++) {
        uint count = QUEUE_COUNTER(group);
        queue[GROUP_WORDS * group] = (count + gl_WorkGroupSize.x - 1) / gl_WorkGroupSize.x;
        queue[GROUP_WORDS * group + 1] = queue[GROUP_WORDS * group + 2] = 1;
        QUEUE_START(group) = start;
        QUEUE_LENGTH(group) = count;
        QUEUE_COUNTER(group) = 0;
        start += count;
    }
}
