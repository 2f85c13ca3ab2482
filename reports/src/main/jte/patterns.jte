<defs>
  <pattern id="duplicated" width="3" height="3" patternUnits="userSpaceOnUse">
    <rect width="3" height="3" fill="#d98fc0"></rect><rect width="1.5" height="1.5" fill="#5d2a7e"></rect>
  </pattern>
  <pattern id="told" width="4" height="4" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
    <rect width="4" height="4" fill="#f5b000"></rect><rect width="1.2" height="4" fill="#8a5200"></rect>
  </pattern>
</defs>
