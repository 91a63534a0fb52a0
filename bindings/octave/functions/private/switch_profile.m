function switch_profile(state)
  if strcmp(state, 'on')
    % Work that earlier lines left pending is no part of the profile.
    __arrayport__('wait');
    __arrayport__('start-profile');
  elseif strcmp(state, 'off')
    unwind_protect
      profile_report('profile');
    unwind_protect_cleanup
      __arrayport__('stop-profile');
    end_unwind_protect
  else
    error('arrayport: ''profile'' takes ''on'', ''off'', or ''save'' and a file, not %s', strtrim(disp(state)));
  end
end
