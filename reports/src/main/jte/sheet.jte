@import dev.fanoutbench.reports.view.DeliveryMaps
@import dev.fanoutbench.reports.render.MapLayout
@import static dev.fanoutbench.reports.render.MapLayout.*
@param DeliveryMaps maps
!{int columns = panelsPerRow(maps);}
!{int width = 24 + Math.max(2, columns) * WIDTH;}
!{int height = 76 + (maps.panels().size() + columns - 1) / columns * HEIGHT;}
<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="system-ui, Helvetica, Arial, sans-serif">
@template.patterns()
<rect width="${width}" height="${height}" fill="#fff"></rect>
<text x="14" y="28" font-size="17" font-weight="600" fill="#1c2026">${text(maps.scenario(), 44)}: what became of each ${maps.nouns().row()}'s ${maps.nouns().items()}</text>
@for(int i = 0; i < maps.legend().size(); i++)
<rect x="${14 + 116 * i}" y="40" width="14" height="14" fill="${fill(maps.legend().get(i))}"></rect>
<text x="${33 + 116 * i}" y="51.5" font-size="12" fill="#1c2026">${maps.nouns().phrase(maps.legend().get(i))}</text>
@endfor
@for(int i = 0; i < maps.panels().size(); i++)
<g transform="translate(${12 + i % columns * WIDTH} ${70 + i / columns * HEIGHT})">
@template.panel(layout = new MapLayout(maps.panels().get(i)))
</g>
@endfor
</svg>
