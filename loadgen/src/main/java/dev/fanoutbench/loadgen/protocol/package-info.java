/** How each kind of server subscribes a client, wraps messages and resumes. */
@NullMarked
package dev.fanoutbench.loadgen.protocol;

import org.jspecify.annotations.NullMarked;
