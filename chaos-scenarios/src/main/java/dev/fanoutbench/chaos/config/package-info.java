/** Reads YAML into typed settings, with errors that name the file and line. */
@NullMarked
package dev.fanoutbench.chaos.config;

import org.jspecify.annotations.NullMarked;
