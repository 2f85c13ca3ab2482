/**
 * The public API: a fan-out node to embed, and a publisher for the programs that feed it. Every
 * other package of this module is internal.
 */
@NullMarked
package dev.fanoutbench.impl.api;

import org.jspecify.annotations.NullMarked;
