version: "2"
run:
  build-tags: [shared, qemu, rtl, mqtt, python, trial]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
linters:
  default: standard
  enable: [depguard, errorlint, forbidigo, gocritic, misspell, revive, unconvert, unparam]
  settings:
    forbidigo:
      forbid: [{ pattern: '^[tbf]\.Skip', msg: put a test that needs more behind a build tag }]
    misspell:
      locale: UK
      mode: restricted
    depguard:
      rules:
        host-is-slim:
          list-mode: lax
          files: ["**/host/**", "!**/host/cmd/lightloop/{connect,calibrate,drift}.go", "!$test"]
          allow: [github.com/lightloop/lightloop/agent/api]
          deny: [{ pkg: github.com/lightloop/lightloop/agent, desc: the host knows only agent/api }]
        agent-knows-no-host:
          files: ["**/agent/**", "!$test"]
          deny: [{ pkg: github.com/lightloop/lightloop/host, desc: the agent runs without a host }]
        api-is-a-leaf:
          files: ["**/agent/api/**", "!$test"]
          deny: [{ pkg: github.com/lightloop/lightloop/agent/internal, desc: hosts import agent/api }]
        no-peeking-at-the-board:
          files: ["**/agent/internal/**", "!**/agent/internal/board/**", "!$test"]
          deny: [{ pkg: github.com/lightloop/lightloop/agent/internal/board/, desc: only the root package names a concrete board }]
        # Within agent/internal, imports run down the order of docs/architecture.md. Each rule
        # names a package and all those below it, which may not import it.
        below-server:
          files: ["**/agent/internal/{pipeline,job,store,model,forecast,online,classify,tune,surrogate,series,readout,cochlea,reservoir,bias,fabric,board,regs,kernel}/**", "!$test"]
          deny: [{ pkg: github.com/lightloop/lightloop/agent/internal/server, desc: imports run downwards }]
        below-pipeline:
          files: ["**/agent/internal/{job,store,model,forecast,online,classify,tune,surrogate,series,readout,cochlea,reservoir,bias,fabric,board,regs,kernel}/**", "!$test"]
          deny: [{ pkg: github.com/lightloop/lightloop/agent/internal/pipeline, desc: imports run downwards }]
        below-job:
          files: ["**/agent/internal/{store,model,forecast,online,classify,tune,surrogate,series,readout,cochlea,reservoir,bias,fabric,board,regs,kernel}/**", "!$test"]
          deny: [{ pkg: github.com/lightloop/lightloop/agent/internal/job, desc: imports run downwards }]
        below-store:
          files: ["**/agent/internal/{model,forecast,online,classify,tune,surrogate,series,readout,cochlea,reservoir,bias,fabric,board,regs,kernel}/**", "!$test"]
          deny: [{ pkg: github.com/lightloop/lightloop/agent/internal/store, desc: imports run downwards }]
        below-model:
          files: ["**/agent/internal/{forecast,online,classify,tune,surrogate,series,readout,cochlea,reservoir,bias,fabric,board,regs,kernel}/**", "!$test"]
          deny: [{ pkg: github.com/lightloop/lightloop/agent/internal/model, desc: imports run downwards }]
        below-forecast:
          files: ["**/agent/internal/{online,classify,tune,surrogate,series,readout,cochlea,reservoir,bias,fabric,board,regs,kernel}/**", "!$test"]
          deny: [{ pkg: github.com/lightloop/lightloop/agent/internal/forecast, desc: imports run downwards }]
        below-online:
          files: ["**/agent/internal/{classify,tune,surrogate,series,readout,cochlea,reservoir,bias,fabric,board,regs,kernel}/**", "!$test"]
          deny: [{ pkg: github.com/lightloop/lightloop/agent/internal/online, desc: imports run downwards }]
        below-classify:
          files: ["**/agent/internal/{tune,surrogate,series,readout,cochlea,reservoir,bias,fabric,board,regs,kernel}/**", "!$test"]
          deny: [{ pkg: github.com/lightloop/lightloop/agent/internal/classify, desc: imports run downwards }]
        below-tune:
          files: ["**/agent/internal/{surrogate,series,readout,cochlea,reservoir,bias,fabric,board,regs,kernel}/**", "!$test"]
          deny: [{ pkg: github.com/lightloop/lightloop/agent/internal/tune, desc: imports run downwards }]
        below-surrogate:
          files: ["**/agent/internal/{series,readout,cochlea,reservoir,bias,fabric,board,regs,kernel}/**", "!$test"]
          deny: [{ pkg: github.com/lightloop/lightloop/agent/internal/surrogate, desc: imports run downwards }]
        below-series:
          files: ["**/agent/internal/{readout,cochlea,reservoir,bias,fabric,board,regs,kernel}/**", "!$test"]
          deny: [{ pkg: github.com/lightloop/lightloop/agent/internal/series, desc: imports run downwards }]
        below-readout:
          files: ["**/agent/internal/{cochlea,reservoir,bias,fabric,board,regs,kernel}/**", "!$test"]
          deny: [{ pkg: github.com/lightloop/lightloop/agent/internal/readout, desc: imports run downwards }]
        below-cochlea:
          files: ["**/agent/internal/{reservoir,bias,fabric,board,regs,kernel}/**", "!$test"]
          deny: [{ pkg: github.com/lightloop/lightloop/agent/internal/cochlea, desc: imports run downwards }]
        below-reservoir:
          files: ["**/agent/internal/{bias,fabric,board,regs,kernel}/**", "!$test"]
          deny: [{ pkg: github.com/lightloop/lightloop/agent/internal/reservoir, desc: imports run downwards }]
        below-bias:
          files: ["**/agent/internal/{fabric,board,regs,kernel}/**", "!$test"]
          deny: [{ pkg: github.com/lightloop/lightloop/agent/internal/bias, desc: imports run downwards }]
        below-fabric:
          files: ["**/agent/internal/{board,regs,kernel}/**", "!$test"]
          deny: [{ pkg: github.com/lightloop/lightloop/agent/internal/fabric, desc: imports run downwards }]
        below-board:
          files: ["**/agent/internal/{regs,kernel}/**", "!$test"]
          deny: [{ pkg: github.com/lightloop/lightloop/agent/internal/board, desc: imports run downwards }]
