/** Typed settings, read from YAML or JSON, with errors that name the file and line. */
@NullMarked
package dev.fanoutbench.chaos.file;

import org.jspecify.annotations.NullMarked;
