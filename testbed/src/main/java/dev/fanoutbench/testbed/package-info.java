/** Internal. Sets a system up, loads it, and counts what arrives. */
@NullMarked
package dev.fanoutbench.testbed;

import org.jspecify.annotations.NullMarked;
