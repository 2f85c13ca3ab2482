# Action Cable on its Redis adapter. The action "speak" broadcasts, and so does a POST to /rooms/NAME.
require "rails"
require "action_controller/railtie"
require "action_cable/engine"

class Chat < Rails::Application
  config.eager_load = true
  config.logger = Logger.new($stdout)
  config.log_level = :warn
  config.secret_key_base = SecureRandom.hex
  # With more workers, as by default, a client's messages overtake each other more often. They still
  # can, because Action Cable hands each broadcast to a pool of up to ten threads first.
  config.action_cable.worker_pool_size = 1

  routes.append do
    post "/rooms/:room", to: (lambda do |env|
      request = ActionDispatch::Request.new(env)
      ActionCable.server.broadcast("room:#{request.path_parameters[:room]}", { text: request.raw_post })
      [202, {}, []]
    end)
  end
end

Chat.initialize!
ActionCable.server.config.cable = { "adapter" => "redis", "url" => ENV.fetch("REDIS_URL") }

class RoomChannel < ActionCable::Channel::Base
  def subscribed
    params[:room].present? ? stream_from("room:#{params[:room]}") : reject
  end

  def speak(data)
    ActionCable.server.broadcast("room:#{params[:room]}", { text: data["text"] })
    transmit({ spoken: true })
  end
end

run Chat
