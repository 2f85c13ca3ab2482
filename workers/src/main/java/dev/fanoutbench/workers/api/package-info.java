/**
 * The public API: a worker to embed, and the ways to send it jobs. Every other package of this
 * module is internal.
 */
@NullMarked
package dev.fanoutbench.workers.api;

import org.jspecify.annotations.NullMarked;
