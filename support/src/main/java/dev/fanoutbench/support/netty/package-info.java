/** The choice of Netty's native transport. */
@NullMarked
package dev.fanoutbench.support.netty;

import org.jspecify.annotations.NullMarked;
