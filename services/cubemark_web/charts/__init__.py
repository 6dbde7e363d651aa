"""Where the marks of a chart go, as plain numbers. templates/macros/charts.html draws them as SVG."""
