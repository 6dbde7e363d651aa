"""The smallest MCP agent: it places one asset in each case, looks, and finishes. Put your model in `build`.

python examples/mcp_agent.py scene-quick
CUBEMARK_API_KEY=... python examples/mcp_agent.py 'https://HOST/mcp/scene-quick?agent=demo'
"""

import asyncio
import os
import sys
from contextlib import AsyncExitStack

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import TextContent


async def call(client: Client, tool: str, **arguments: object) -> str:
    result = await client.call_tool(tool, arguments)
    text = "\n".join(part.text if isinstance(part, TextContent) else f"[{part.type}]" for part in result.content)
    if result.is_error:
        raise RuntimeError(text)
    return text


async def build(client: Client, case: str) -> None:
    print(await call(client, "read_case", case=case))
    asset = (await call(client, "list_catalog", case=case)).splitlines()[1].split(" | ")[0]
    print(await call(client, "run_code", case=case, code=f"spawn({asset!r}, [0, 0]);"))
    print(await call(client, "screenshot", case=case))
    print(await call(client, "finish", case=case))


async def main(suite_or_url: str) -> None:
    async with AsyncExitStack() as stack:
        if "://" in suite_or_url:
            http = httpx2.AsyncClient(
                headers={"Authorization": f"Bearer {os.environ['CUBEMARK_API_KEY']}"}, timeout=120
            )
            client = Client(streamable_http_client(suite_or_url, http_client=await stack.enter_async_context(http)))
        else:
            command = ["-m", "cubemark", "mcp", suite_or_url, "--agent", "demo"]
            client = Client(StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ)))
        await stack.enter_async_context(client)
        for line in (await call(client, "list_cases")).splitlines():
            case, _, state = line.rpartition(": ")
            if state != "finished":
                await build(client, case)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
