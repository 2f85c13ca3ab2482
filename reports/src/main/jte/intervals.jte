@import dev.fanoutbench.reports.view.IntervalChart
@import static dev.fanoutbench.reports.render.TemplateRenderer.percent
@param IntervalChart chart
<p class="note">${chart.note()}</p>
<div class="ranges">
  @for(IntervalChart.Range range : chart.ranges())
  <span>${range.label()}</span>
  <svg height="24" aria-hidden="true">
    <rect x="${percent(Math.min(range.origin(), range.value()))}" width="${percent(Math.abs(range.value() - range.origin()))}" y="4" height="16"></rect>
    <line class="origin" x1="${percent(range.origin())}" x2="${percent(range.origin())}" y2="24"></line>
    <line x1="${percent(range.low())}" x2="${percent(range.high())}" y1="12" y2="12"></line>
    <circle cx="${percent(range.value())}" cy="12" r="3"></circle>
    @if(range.limit().isPresent())
    <line class="limit" x1="${percent(range.limit().getAsDouble())}" x2="${percent(range.limit().getAsDouble())}" y2="24"></line>
    @endif
  </svg>
  <span class="number">${range.text()}</span>
  @endfor
</div>
