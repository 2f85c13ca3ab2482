/**
 * Internal. A saved result as text, Markdown, HTML, CSV and JUnit XML. All show the same tables and
 * findings.
 */
@NullMarked
package dev.fanoutbench.reports.render;

import org.jspecify.annotations.NullMarked;
