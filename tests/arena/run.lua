-- Takes the place of LÖVE's main loop in a copy of the arena: `love COPY SCRIPT` runs one script.
-- luacheck: std luajit+love

function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message), 2), "\n")
  os.exit(1)
end

function love.run()
  love.load { "7" }
  require(arg[2])
  return function()
    return 0
  end
end
