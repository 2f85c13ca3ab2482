/** Set-up errors and bounded polling, for everything that starts a server. */
@NullMarked
package dev.fanoutbench.infra;

import org.jspecify.annotations.NullMarked;
