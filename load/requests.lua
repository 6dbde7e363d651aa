-- For wrk. Each line of the file named after `--` is an address, a cookie and perhaps a vote, with spaces between.
local requests, sent = {}, 0

function init(args)
  for line in io.lines(args[1]) do
    local address, cookie, vote = line:match("(%S+) (%S+) ?(.*)")
    local headers = { ["X-Forwarded-For"] = address, ["Cookie"] = cookie, ["Content-Type"] = "application/json" }
    requests[#requests + 1] = vote == "" and wrk.format("GET", nil, headers) or wrk.format("POST", nil, headers, vote)
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function done(summary, latency)
  io.write(string.format(
    '{"requests": %d, "refused": %d, "seconds": %f, "median": %f, "p99": %f}\n',
    summary.requests, summary.errors.status, summary.duration / 1e6,
    latency:percentile(50) / 1e6, latency:percentile(99) / 1e6
  ))
end
