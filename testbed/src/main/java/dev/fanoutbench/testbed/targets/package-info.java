/** Somebody else's server, as a target file describes it. Internal. */
@NullMarked
package dev.fanoutbench.testbed.targets;

import org.jspecify.annotations.NullMarked;
