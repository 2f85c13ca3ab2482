/** Texts with placeholders and variables, and the masking of the secrets in them. */
@NullMarked
package dev.fanoutbench.infra.template;

import org.jspecify.annotations.NullMarked;
