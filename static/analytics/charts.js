// Each canvas names its series in its children; the figures are in the page's #an-series.
const COLOURS = ["#e08a1e", "#14958a"];
const language = document.documentElement.lang;
const dayFormat = new Intl.DateTimeFormat(language, { day: "numeric", month: "short", timeZone: "UTC" });
const numberFormat = new Intl.NumberFormat(language, { maximumFractionDigits: 1 });

for (const canvas of document.querySelectorAll("canvas[data-chart]")) {
  const series = JSON.parse(document.getElementById("an-series").textContent);
  const withUnit = (value) => numberFormat.format(value) + canvas.dataset.unit;
  const text = "#7c8594"; // legible on both the light and the dark theme
  new Chart(canvas, {
    type: canvas.dataset.chart,
    data: {
      labels: series.days.map((day) => dayFormat.format(new Date(day))),
      datasets: [...canvas.children].map((child, index) => ({
        label: child.textContent,
        data: series[child.dataset.series],
        backgroundColor: COLOURS[index],
        borderColor: COLOURS[index],
        grouped: false,
      })),
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      elements: { line: { borderWidth: 2 }, point: { radius: 1.5 } },
      plugins: {
        legend: { position: "bottom", reverse: true, labels: { color: text, boxWidth: 10, boxHeight: 10 } },
        tooltip: { callbacks: { label: (item) => `${item.dataset.label}: ${withUnit(item.parsed.y)}` } },
      },
      scales: {
        x: { grid: { display: false }, ticks: { color: text, maxRotation: 0, maxTicksLimit: 4 } },
        y: {
          beginAtZero: true,
          border: { display: false },
          grid: { color: "#7c859426" },
          ticks: { color: text, maxTicksLimit: 5, callback: withUnit },
        },
      },
    },
  });
}
