@import dev.fanoutbench.reports.page.Charts
@import dev.fanoutbench.reports.render.Views
@param Charts charts
<p class="note">${charts.note()}</p>
<div class="charts">
  @for(Charts.Chart chart : charts.charts())
  <figure>
    <figcaption>${chart.title()}</figcaption>
    <div data-chart="${Views.json(chart)}"></div>
  </figure>
  @endfor
</div>
