/** The subscribers, which reconnect, resume and record what they receive. */
@NullMarked
package dev.fanoutbench.loadgen.client;

import org.jspecify.annotations.NullMarked;
