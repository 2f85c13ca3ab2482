/** Internal. A node's health check and its Prometheus metrics. */
@NullMarked
package dev.fanoutbench.impl.admin;

import org.jspecify.annotations.NullMarked;
