@import dev.fanoutbench.reports.view.LineCharts
@import dev.fanoutbench.reports.render.TemplateRenderer
@param LineCharts charts
<p class="note">${charts.note()}</p>
<div class="charts">
  @for(LineCharts.Chart chart : charts.charts())
  <figure>
    <figcaption>${chart.title()}</figcaption>
    <div data-chart="${TemplateRenderer.json(chart)}"></div>
  </figure>
  @endfor
</div>
