-- Estimates with 95% confidence intervals.
local statistics = {}

local Z = 1.959963984540054

-- Student's t for 1 to 10 degrees of freedom.
local T = { 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228 }

---@class gasket_cli.Estimate
---@field value number
---@field low? number
---@field high? number

---A share of trials, with Wilson's score interval.
---@param successes number
---@param trials number
---@return gasket_cli.Estimate
function statistics.rate(successes, trials)
  local share, weight = successes / trials, Z * Z / trials
  local centre = (share + weight / 2) / (1 + weight)
  local margin = Z * math.sqrt(share * (1 - share) / trials + weight / (4 * trials)) / (1 + weight)
  return {
    value = share,
    low = successes == 0 and 0 or centre - margin,
    high = successes == trials and 1 or centre + margin,
  }
end

---The change in a share over paired trials, with Agresti and Min's interval.
---@param gained number pairs that succeeded only after
---@param lost number pairs that succeeded only before
---@param trials number
---@return gasket_cli.Estimate
function statistics.paired_change(gained, lost, trials)
  local count, difference = trials + 2, gained - lost
  local margin = Z * math.sqrt(gained + lost + 1 - difference * difference / count) / count
  return {
    value = difference / trials,
    low = math.max(difference / count - margin, -1),
    high = math.min(difference / count + margin, 1),
  }
end

---A mean, with Student's interval once there are two values.
---@param sums { count: number, sum: number, squares: number }
---@param unit number what to divide by
---@return gasket_cli.Estimate
function statistics.mean(sums, unit)
  local mean, freedom = sums.sum / sums.count, sums.count - 1
  if freedom < 1 then
    return { value = mean / unit }
  end
  local variance = math.max(sums.squares - sums.sum * mean, 0) / freedom
  -- Past the table, the first terms of t's expansion about the normal are within 0.002.
  local t = T[freedom] or Z + 2.3723 / freedom + 2.8225 / (freedom * freedom)
  local margin = t * math.sqrt(variance / sums.count)
  return { value = mean / unit, low = (mean - margin) / unit, high = (mean + margin) / unit }
end

---@param histogram { value: number, count: number }[] in rising order
---@param total number
---@param share number
---@return number value the least with that share of the total at or below it
function statistics.percentile(histogram, total, share)
  local seen = 0
  for _, bin in ipairs(histogram) do
    seen = seen + bin.count
    if seen >= share * total then
      return bin.value
    end
  end
  return histogram[#histogram].value
end

return statistics
