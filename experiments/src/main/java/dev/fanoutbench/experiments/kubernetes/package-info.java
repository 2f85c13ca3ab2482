/** A sharded run whose processes Kubernetes starts. */
@NullMarked
package dev.fanoutbench.experiments.kubernetes;

import org.jspecify.annotations.NullMarked;
