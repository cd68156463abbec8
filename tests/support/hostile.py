"""Markup that tries to run a script, fetch from `address` or take over the marker's controls."""

import base64

PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk"
    "YPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="
)
RUN = "top.ran=1"


def drawing(address):
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" onload="{RUN}"><script>{RUN}</script>'
        f'<image href="{address}/svg"/></svg>'
    )


def hostile_html(address):
    return [
        f"<script>{RUN}</script>",
        f'<script src="{address}/script"></script>',
        f'<img src="missing" onerror="{RUN}">',
        f'<img src="{address}/image" srcset="{address}/srcset 2x">',
        f'<iframe src="{address}/frame"></iframe><iframe srcdoc="<script>{RUN}</script>"></iframe>',
        f'<link rel="stylesheet" href="{address}/sheet"><style>@import "{address}/css";</style>',
        f'<div style="position:fixed;inset:0;background:url({address}/style)">cover</div>',
        f'<table background="{address}/table"><tr><td>cell</td></tr></table>',
        f'<details open ontoggle="{RUN}"><summary>more</summary></details>',
        f'<video poster="{address}/poster"></video><object data="{address}/object"></object>',
        f'<a href="javascript:{RUN}">link</a><a href="files/javascript:{RUN}">link</a>',
        f'<math><mtext><table><mglyph><style><!--</style><img title="--&gt;&lt;img src=x '
        f'onerror={RUN}&gt;">',
        f'<noscript><p title="</noscript><img src=x onerror={RUN}>">',
        '</div></div><input class="score" id="forged"><button class="full-credit">Next</button>',
        drawing(address),
    ]


def hostile_markdown(address):
    image = f"<img src=x onerror={RUN}>"
    return [
        *hostile_html(address),
        f"![remote]({address}/markdown) [link](javascript:{RUN}) <javascript:{RUN}>",
        f"![remote][far]\n\n[far]: {address}/reference",
        rf"$\href{{javascript:{RUN}}}{{x}}$ $\text{{{image}}}$ $\style{{position:fixed}}{{x}}$",
        f"```mermaid\n</pre>{image}\n```",
        f"$`${image}`",
        f"\\begin{{x}}`\\end{{x}}{image}`",
        f'<div class="tex2jax_ignore">{image}\n\n![remote]({address}/sealed)</div>',
        "![attached](attachment:drawing.svg) ![attached](attachment:page.html)",
    ]


def hostile_attachments(address):
    return {
        "drawing.svg": {"image/svg+xml": base64.b64encode(drawing(address).encode()).decode()},
        "page.html": {"text/html": f'"><script>{RUN}</script>'},
    }


def hostile_bundles(address):
    return [
        *({"text/html": html} for html in hostile_html(address)),
        *({"text/markdown": text} for text in hostile_markdown(address)),
        {"application/javascript": RUN},
        {"image/svg+xml": drawing(address)},
        {"image/png": f'"><script>{RUN}</script>'},
        {"text/latex": f"<script>{RUN}</script>"},
        {"text/plain": f"</pre><script>{RUN}</script>"},
        {"text/vnd.mermaid": f"</pre><script>{RUN}</script>"},
        {"application/vnd.jupyter.widget-view+json": {"model_id": f"</script><script>{RUN}"}},
    ]
