/** Internal. What a report says, apart from the form in which it is shown. */
@NullMarked
package dev.fanoutbench.reports.page;

import org.jspecify.annotations.NullMarked;
