@import dev.fanoutbench.reports.view.DeliveryMaps
@import dev.fanoutbench.reports.render.MapLayout
@import dev.fanoutbench.checker.result.History.Fate
@param DeliveryMaps maps
<p class="note">The ${maps.nouns().rows()} run down, and the time at which a ${maps.nouns().item()} was due runs across. The worst fate is painted last and never
smaller than three pixels, so a single loss shows and many scattered ones look solid. Point at a mark for its ${maps.nouns().row()}, ${maps.nouns().items()} and fault.</p>
<svg class="patterns" aria-hidden="true">@template.patterns()</svg>
<ul class="legend">
  @for(Fate fate : maps.legend())
  <li><svg width="14" height="14" aria-hidden="true"><rect class="${fate.toString()}" fill="${MapLayout.fill(fate)}" width="14" height="14"></rect></svg>${maps.nouns().phrase(fate)}</li>
  @endfor
</ul>
<div class="maps">
  @for(DeliveryMaps.Panel panel : maps.panels())
  <svg viewBox="0 0 ${MapLayout.WIDTH} ${MapLayout.HEIGHT}" role="img" aria-label="${panel.name() + ": " + panel.summary()}">
    @template.panel(layout = new MapLayout(panel))
  </svg>
  @endfor
</div>
