/** Utilities that every module uses: threads, units, enum names and TLS trust. */
@NullMarked
package dev.fanoutbench.support;

import org.jspecify.annotations.NullMarked;
