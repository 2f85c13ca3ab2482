@import dev.fanoutbench.reports.view.ClientTimelines
@import dev.fanoutbench.reports.render.TemplateRenderer
@param ClientTimelines timelines
<form id="find-story" data-noun="${timelines.nouns().row()}">
  <label>Find ${timelines.nouns().row()} <input placeholder="number" name="client" type="number" min="0" max="2147483647" step="1" inputmode="numeric" required></label>
  <button>Show</button>
</form>
<p class="note">${timelines.nouns().timesNote()} ${timelines.note()} <code>fanout-bench explain DIR --client N</code></p>
<noscript><p>The timelines in this page need JavaScript.</p></noscript>
<div id="story"></div>
<script id="stories" type="application/json">$unsafe{TemplateRenderer.scriptJson(timelines.runs())}</script>
