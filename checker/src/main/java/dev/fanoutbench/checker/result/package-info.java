/**
 * The checker's output. These records are saved in results, so their component names are a file
 * format.
 */
@NullMarked
package dev.fanoutbench.checker.result;

import org.jspecify.annotations.NullMarked;
