/** Renders a page as HTML, Markdown or terminal text, and a result as CSV or JUnit XML. */
@NullMarked
package dev.fanoutbench.reports.render;

import org.jspecify.annotations.NullMarked;
