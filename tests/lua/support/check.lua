-- Assertions about messages and refusals. Fragments are plain text, not patterns.
local assert = require "luassert"

local check = {}

-- Asserts that `text` has every fragment in it, and returns it.
function check.contains(text, ...)
  assert.is_string(text)
  for _, fragment in ipairs { ... } do
    assert.matches(fragment, text, 1, true)
  end
  return text
end

-- Asserts that `fn` raises an error with every fragment in it, and returns the message.
function check.raises(fn, ...)
  local ok, message = pcall(fn)
  assert.is_false(ok, "no error was raised")
  return check.contains(tostring(message), ...)
end

-- Asserts that a call returned `nil, expected`: check.refused("cost", mage:activate "Fireball").
function check.refused(expected, result, reason, details)
  assert.is_nil(result, "the call was not refused")
  assert.equal(expected, reason)
  return details
end

return check
