/** The node's HTTP endpoints for health and metrics. */
@NullMarked
package dev.fanoutbench.impl.admin;

import org.jspecify.annotations.NullMarked;
