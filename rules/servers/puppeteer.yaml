servers:
  puppeteer:
    keys: [puppeteer]
    packages: ["@modelcontextprotocol/server-puppeteer", mcp-server-puppeteer, mcp/puppeteer]
    source: "tools/list of @modelcontextprotocol/server-puppeteer 2025.5.12"
    tools:
      - puppeteer_click
      - puppeteer_evaluate
      - puppeteer_fill
      - puppeteer_hover
      - puppeteer_navigate
      - puppeteer_screenshot
      - puppeteer_select
