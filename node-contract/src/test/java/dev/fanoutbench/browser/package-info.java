/** The page and the client of {@code examples/browser}, in Chromium, against node processes. */
package dev.fanoutbench.browser;
