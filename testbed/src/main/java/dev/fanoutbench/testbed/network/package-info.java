/** Internal. A TCP proxy that breaks links on request. */
@NullMarked
package dev.fanoutbench.testbed.network;

import org.jspecify.annotations.NullMarked;
