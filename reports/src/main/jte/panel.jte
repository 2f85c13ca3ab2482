@import dev.fanoutbench.reports.view.DeliveryMaps
@import dev.fanoutbench.reports.render.MapLayout
@import static dev.fanoutbench.reports.render.MapLayout.*
@param MapLayout layout
!{DeliveryMaps.Panel panel = layout.panel();}
<text class="name" x="2" y="15" font-size="14" font-weight="600" fill="#1c2026">${text(panel.name(), 44)}<title>${text(panel.name(), 500)}</title></text>
<g class="faint" font-size="11" fill="#5b6470">
  <text x="2" y="31">${panel.summary()}</text>
  <text x="${LEFT + PLOT_WIDTH / 2}" y="${TOP + PLOT_HEIGHT + 31}" text-anchor="middle">${panel.rowsNote()}</text>
  @for(DeliveryMaps.Label label : panel.rowLabels())
  <text x="${LEFT - 4}" y="${layout.y(label.at())}" dy="9" text-anchor="end">${text(label.text(), 9)}</text>
  @endfor
  @for(DeliveryMaps.Label label : panel.timeLabels())
  <text x="${layout.x(label.at())}" y="${TOP + PLOT_HEIGHT + 16}" text-anchor="middle">${label.text()}</text>
  @endfor
</g>
@for(int i = 0; i < panel.faults().size(); i++)
!{DeliveryMaps.Fault fault = panel.faults().get(i);}
<g class="fault" fill="#1c2026">
  <title>${text(fault.detail(), 200)}</title>
  <text x="${layout.x(fault.from())}" y="${TOP - 12}" font-size="11">${layout.caption(i)}</text>
  <rect x="${layout.x(fault.from())}" y="${TOP - 8}" width="${layout.width(fault.from(), fault.to())}" height="5"></rect>
</g>
@endfor
@for(DeliveryMaps.Mark mark : panel.marks())
!{Box box = layout.box(mark);}
<rect class="${mark.fate().toString()}" fill="${fill(mark.fate())}" x="${box.x()}" y="${box.y()}" width="${box.width()}" height="${box.height()}"><title>${mark.detail()}</title></rect>
@endfor
@for(DeliveryMaps.Fault fault : panel.faults())
<path class="onset" d="M${layout.x(fault.from())} ${TOP - 8}v${PLOT_HEIGHT + 10}" stroke="#1c2026" stroke-width="0.6" stroke-dasharray="2 3" pointer-events="none"></path>
@endfor
