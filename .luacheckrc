std = "lua54"
exclude_files = { "target", "out", ".ci", "tests/released" }
-- Wrapping is stylua's job.
max_line_length = false

-- Limber's globals are whatever its stubs declare.
read_globals = { "vec3", "quat" }
local stubs = io.popen "cat stdlib/meta/*.lua"
for name in stubs:read("*a"):gmatch "\nfunction ([%w_]+)%(" do
  read_globals[#read_globals + 1] = name
end
stubs:close()

files["stdlib/meta"] = { globals = read_globals, unused_args = false }
files["stdlib/geometry.lua"] = { globals = { "vec3", "quat" } }
