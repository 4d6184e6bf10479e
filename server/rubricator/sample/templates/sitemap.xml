<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  {% for section, stories in sections.items() %}{% for page in stories %}
  <url><loc>{{ url_for("story", section=section, page=page, _external=True) }}</loc></url>
  {% endfor %}{% endfor %}
</urlset>
