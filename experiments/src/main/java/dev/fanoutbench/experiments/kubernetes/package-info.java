/** The manifest of a run whose shards are Kubernetes pods. */
@NullMarked
package dev.fanoutbench.experiments.kubernetes;

import org.jspecify.annotations.NullMarked;
